from mftui.cli import main

raise SystemExit(main())
