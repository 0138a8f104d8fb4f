package main

type teachersCmd struct{}
