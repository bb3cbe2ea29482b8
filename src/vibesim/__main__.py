from vibesim.cli import main

main()
