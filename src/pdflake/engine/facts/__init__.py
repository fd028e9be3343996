"""From a table's texts to numbers that a warehouse can use: values, scales, units, periods and sums."""
