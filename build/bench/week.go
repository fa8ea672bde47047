package main

import "belay/build/bench/week"

// weekBench is a simulation, and measures no program.
var weekBench = bench{"week", func(*world) ([]row, error) {
	return []row{{what: "A simulated week", result: week.Report()}}, nil
}}
