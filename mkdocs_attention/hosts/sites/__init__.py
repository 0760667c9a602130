"""Goes through a site's blocks without building it, whichever program builds it."""

from pathlib import Path

import yaml

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.hosts.sites import markdown
from mkdocs_attention.hosts.sites.site import Site

__all__ = ["Site", "find_config", "open_site"]

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.toml")
SPHINX_FOLDERS = (".", "docs", "doc", "source", "docs/source", "doc/source")


def find_config(given: Path | None) -> Path | None:
    named = filter(Path.is_file, map(Path, CONFIG_NAMES))
    scripts = filter(Path.is_file, (Path(folder, "conf.py") for folder in SPHINX_FOLDERS))
    # Opening a conf.py runs it, so one that has nothing to do with figures is passed over.
    ours = (script for script in scripts if b"mkdocs_attention" in script.read_bytes())
    return given or next(named, None) or next(ours, None)


def open_site(given: Path | None) -> Site:
    config = find_config(given)
    if config is None:
        raise AttentionError(
            "There is no mkdocs.yml, properdocs.yml, zensical.toml or conf.py here. "
            "Name the config with -f."
        )
    if config.suffix.lower() == ".toml":
        return markdown.zensical_site(config)
    if config.suffix.lower() == ".py":
        return _sphinx_site(config)
    try:
        return _yaml_site(config)
    except yaml.YAMLError as error:
        raise AttentionError(
            f"{config} is not valid YAML: {' '.join(str(error).split())}"
        ) from None


def _sphinx_site(config: Path) -> Site:
    try:
        from mkdocs_attention.hosts.sites.sphinx import sphinx_site
    except ModuleNotFoundError:
        raise AttentionError(f"To read {config}, install Sphinx: pip install sphinx") from None
    return sphinx_site(config)


def _yaml_site(config: Path) -> Site:
    node = yaml.compose(config.read_bytes(), yaml.BaseLoader)
    if not isinstance(node, yaml.MappingNode):
        raise AttentionError(f"{config} holds no settings.")
    if {key.value for key, _ in node.value} & {"site_name", "INHERIT", "plugins"}:
        return markdown.mkdocs_site(config)
    return markdown.bare_site(config, yaml.safe_load(config.read_bytes()))
