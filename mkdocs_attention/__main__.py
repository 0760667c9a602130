from mkdocs_attention.hosts.cli import main

main(prog_name="mkdocs-attention")
