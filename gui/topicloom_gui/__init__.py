"""The Topicloom window. It shows state and calls `topicloom.Project`."""
