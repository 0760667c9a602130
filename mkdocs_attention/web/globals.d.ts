interface Window {
  /** The modules that have run on this page. site/assets.py sets it up. */
  mkdocsAttention: { address?: typeof import("./address.js"); download?: typeof import("./download.js"); editor?: typeof import("./editor.js") };
}
