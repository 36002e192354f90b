package main
import "time"
type proxy struct{URL string}
func startProxy(string, time.Duration) (*proxy, error) {return nil,nil}
func (*proxy) Close(){}
func (*proxy) take() ([]string,int){return nil,0}
