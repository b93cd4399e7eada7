from asc_dump.cli import main

main()
