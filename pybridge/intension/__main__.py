from intension.cli import main

raise SystemExit(main())
