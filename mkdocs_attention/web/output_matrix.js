// `matrix` of a written output: pointing at its cells.
import { all } from "./dom.js";
import { GridView } from "./grid.js";
import { estimate } from "./numbers.js";
import { outline } from "./shapes.js";
import { errorsOf, trace, traceTable } from "./traces.js";
import { register } from "./views.js";
import { named } from "./words.js";

class OutputMatrix extends GridView {
  constructor(/** @type {HTMLElement} */ root) {
    /** @type {import("./traces.js").Packed & {inputs: string[], outputs: string[], pitch: number}} */
    const data = JSON.parse(root.dataset.traces);
    super(root, data);
    this.data = data;
  }

  showPlace() {
    const { place, pitch, data } = this;
    for (const name of all(this.root, ".attention-marked")) name.classList.remove("attention-marked");
    if (!place) return this.overlay.replaceChildren();
    const [[row, column], frame] = [place, this.frame(place, "cursor")];
    const guides = `M0 ${(row + 0.5) * pitch}H${column * pitch}M${(column + 0.5) * pitch} ${(row + 1) * pitch}V${this.rowCount * pitch}`;
    this.overlay.replaceChildren(outline(guides, ""), frame);
    for (const name of [this.names.children[row], this.feet.children[column]]) name.classList.add("attention-marked");
    const [found, written] = [trace(data, row)[column], column - data.inputs.length];
    const source = written < 0 ? `${named(data.inputs[column])} in the input` : `${named(data.outputs[written])} in the output`;
    const said = found === undefined ? "not yet written" : `weight ${estimate(found, errorsOf(data, row)[column])}`;
    this.tell(frame, [`${named(data.outputs[row])} · probability ${data.printed[row]}`, `${source}: ${said}`]);
  }

  table() {
    return traceTable(this.data);
  }
}

register("traced", OutputMatrix);
