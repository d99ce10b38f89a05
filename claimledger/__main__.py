from claimledger.cli import main

main(prog_name="claimledger")
