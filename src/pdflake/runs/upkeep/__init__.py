"""Work on a lake that reads no PDF: its status, checking it again, and erasing documents."""
