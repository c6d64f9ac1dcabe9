"""Results for other people: charts, and the report."""
