from newsvane.cli import main

raise SystemExit(main())
