#![no_main]
samestep_fuzz::target!(admission);
