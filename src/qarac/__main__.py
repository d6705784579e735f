from qarac.cli import main

main()
