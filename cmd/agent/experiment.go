package main

type experimentCmd struct{}
