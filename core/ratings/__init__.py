"""Rating fit, intervals and sequential tests: numbers in, numbers out."""
