from realdiff.cli import main

main()
