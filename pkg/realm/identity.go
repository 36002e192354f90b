package realm

// Identity returns the name that tells an object from its neighbours in a list, or "" if it has none.
func (o Object) Identity() string {
	for _, key := range identityKeys {
		if name := o.Text(key); name != "" {
			return name
		}
	}
	return ""
}
