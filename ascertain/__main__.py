from ascertain.cli import main

main()
