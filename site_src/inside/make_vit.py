"""Draws balloon.png, and writes ViT's attention on it to vit.jsonl, in the import format.

python site_src/inside/make_vit.py
"""

import json
from math import cos, pi
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from transformers import ViTForImageClassification

HERE = Path(__file__).parent
MODEL = "google/vit-base-patch16-224"
SIDE, FINE, PATCHES = 448, 3, 14


def draw() -> Image.Image:
    """In hundredths of the side, oversampled for smooth edges."""
    size = SIDE * FINE
    picture = Image.new("RGB", (size, size))
    pen = ImageDraw.Draw(picture)

    def at(*numbers: float) -> list[float]:
        return [number * size / 100 for number in numbers]

    for y in range(size):
        pen.line(
            [0, y, size, y], (96 + 120 * y // size, 160 + 76 * y // size, 226 + 20 * y // size)
        )
    for box in (6, 22, 24, 29), (12, 17, 28, 27), (20, 22, 35, 29):
        pen.ellipse(at(*box), "#ffffff")
    pen.ellipse(at(-40, 74, 62, 140), "#7fae62")
    pen.ellipse(at(25, 81, 150, 150), "#5c9450")

    def outline(share: float) -> list[float]:
        """One seam of the envelope, from its crown to its mouth."""
        points = []
        for step in range(61):
            y = step / 60 * 42
            radius = (17**2 - (y - 17) ** 2) ** 0.5 if y < 25 else 15 - (y - 25) * 11 / 17
            points.append(tuple(at(66 + radius * share, 10 + y)))
        return points

    colours = ["#d8342c", "#f7c531", "#2458a6", "#f7c531"]
    for gore in range(9):
        left, right = (outline(-cos(pi * seam / 9)) for seam in (gore, gore + 1))
        pen.polygon(left + right[::-1], colours[gore % 4])
    for top, bottom in (62, 63.5), (70, 68.5):
        pen.line(at(top, 52, bottom, 58), "#3b2f26", FINE * 2)
    pen.rectangle(at(63, 58, 69, 62.5), "#7a4f2a")
    return picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS)


def main() -> None:
    picture = draw()
    picture.save(HERE / "balloon.png", optimize=True)
    model = ViTForImageClassification.from_pretrained(MODEL, attn_implementation="eager").eval()
    pixels = np.asarray(picture.resize((224, 224), Image.Resampling.BILINEAR), dtype=np.float32)
    with torch.no_grad():
        output = model(
            torch.from_numpy(pixels / 127.5 - 1).permute(2, 0, 1)[None], output_attentions=True
        )
    best = int(output.logits.argmax())
    title = f"ViT says “{model.config.id2label[best]}”"

    def line(id: str, layers: list[int]) -> str:
        # From the class token to each patch, as the mean of the heads.
        rows = [output.attentions[layer][0, :, 0, 1:].mean(0) for layer in layers]
        record = {
            "format": 1,
            "id": id,
            "title": title,
            "image": "balloon.png",
            "alt": "A drawing of a striped hot-air balloon, right of a cloud and above two hills",
            "names": [f"Layer {layer}" for layer in layers],
            "grid": [row.view(PATCHES, -1).double().round(decimals=5).tolist() for row in rows],
        }
        return json.dumps(record, ensure_ascii=False) + "\n"

    lines = line("balloon", [4]) + line("balloon-by-layer", [0, 2, 4, 6, 8, 10, 11])
    (HERE / "vit.jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    main()
