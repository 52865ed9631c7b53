from roundtable.cli import main

main(prog_name="roundtable")
