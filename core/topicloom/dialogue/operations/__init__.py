"""What joins the trackers to a project."""
