"""Between the network and Django: a request waits here until it is whole and a worker is free."""
