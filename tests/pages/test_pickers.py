from tests.pages.checks import lit, tip


def shown(page, figure):
    (text,) = page.locator(f"{figure} .attention-text:visible").all()
    return text


def test_the_reader_picks_a_document_and_an_idiom(gallery, visit):
    page = visit(gallery("pickers"))
    assert (
        page.locator("#both option").all_text_contents()[2]
        == "✗ Mixed feelings · predicted good, truth bad"
    )
    page.select_option("#both [data-pick=idiom]", index=1)
    page.select_option("#both [data-pick=document]", index=1)
    text = shown(page, "#both")
    assert text.get_attribute("data-mark") == "circle" and text.text_content().startswith(
        "A dull film"
    )


def test_the_reader_switches_the_target(gallery, visit):
    page = visit(gallery("pickers"))
    for target, weight in (("bad", "-3"), ("good", "3")):
        page.select_option("#targets [data-pick=target]", label=target)
        assert shown(page, "#targets").get_by_text("great").get_attribute("data-weight") == weight


def test_clicking_a_word_shows_the_prediction_without_it(gallery, visit):
    page = visit(gallery("pickers"))
    word, readout = (
        page.locator("#linked [data-without] :text-is('great')"),
        page.locator("#linked .attention-readout"),
    )
    word.click()
    assert readout.text_content() == "Without “great”: bad 81.8%, good 18.2%"
    word.click()
    assert readout.text_content().startswith("Click a word")


def test_methods_line_up_and_their_hover_is_linked(gallery, visit):
    page = visit(gallery("pickers"))
    words = page.locator("#linked [data-weight]:text-is('dull')")
    words.first.hover()
    assert tip(page).endswith("occlusion: −1.5") and lit(page) == ["dull", "dull"]
    assert words.first.bounding_box()["y"] == words.last.bounding_box()["y"]


def test_a_chunk_opens_by_click_and_by_keyboard(gallery, visit):
    page = visit(gallery("pickers"))
    page.click("#chunks [data-choose='chunk:1']")
    assert shown(page, "#chunks").text_content() == "until the cast turns awful"
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    assert shown(page, "#chunks").text_content().startswith("Long one")


def test_a_cell_of_the_confusion_matrix_lists_its_documents(gallery, visit):
    page = visit(gallery("pickers"))
    page.click("#metrics [data-tip^='good, predicted as good']")
    assert "A good film" in page.inner_text("#metrics .attention-list:visible")
