from jigsaw_fab.cli.app import main

main()
