package main

type reproduceCmd struct{}
