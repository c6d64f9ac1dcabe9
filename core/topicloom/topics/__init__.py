"""Topic models. They take and return arrays; `operations` joins them to a project."""
