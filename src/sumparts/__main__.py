from sumparts.cli import main

main()
