from soundrobot.cli.main import main

main()
