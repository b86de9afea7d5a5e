"""What guides the search: the table, histories, the move picker, selectivity, the clock and the tunables."""
