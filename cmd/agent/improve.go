package main

type improveCmd struct{}
