from mkdocs_attention.analyses import progress


def test_the_wait_for_a_first_result_is_not_taken_for_speed(capsys):
    with progress.JobBar("job", 100) as bar:
        bar.reach(10)
        bar.start_t -= 3_600  # As if a model had taken an hour to load.
        bar.update()
        assert "of 100" not in capsys.readouterr().err.rpartition("10 of 100")[2]
        bar.start_t -= 1
        bar.update()
        assert str(bar).startswith("job: 12%, 12 of 100, ") and bar.format_dict["elapsed"] < 3_600
