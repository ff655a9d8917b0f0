"""Plans of taggers or classifiers: training, caching, comparing and assembling them."""
