"""What a picture shows before anything is read: its ink, its rules and its lines."""
