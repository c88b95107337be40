from mutant_killer.cli import main

main()
