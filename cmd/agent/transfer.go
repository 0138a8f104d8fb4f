package main

type transferCmd struct{}
