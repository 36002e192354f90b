package normal

import "realmsync/pkg/realm"

// SpelledAs returns the realm with the values of a file's variables put back as their placeholders, so that
// nothing that is computed from it can print one.
func (r *Realm) SpelledAs(file *Realm) *Realm {
	if file.variables == nil || file.variables.written == nil {
		return r
	}
	object, _ := file.Spelled("", r.Object).(realm.Object)
	return r.with(object)
}

// Spelled is Spelling for any value of a field. It returns a copy.
func (r *Realm) Spelled(field string, value any) any {
	switch v := value.(type) {
	case nil, realm.Secret:
	case realm.Object:
		spelled := make(realm.Object, len(v))
		for key, child := range v {
			spelled[r.Spelling("", key)] = r.Spelled(key, child)
		}
		return spelled
	case []any:
		spelled := make([]any, len(v))
		for i, item := range v {
			spelled[i] = r.Spelled(field, item)
		}
		return spelled
	default:
		if spelled := r.Spelling(field, realm.Text(v)); spelled != realm.Text(v) {
			return spelled
		}
	}
	return value
}
