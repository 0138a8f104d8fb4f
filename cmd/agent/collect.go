package main

type collectCmd struct{}
