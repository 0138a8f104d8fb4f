package main

type levelCmd struct{}
