"""The Great Expectations suites that a batch must pass before it is published."""
