"""Navigation, state and the widgets that pages share."""
