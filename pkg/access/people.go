package access

import (
	"slices"

	"realmsync/pkg/realm"
)

// people finds who passes a gate, or holds an admin role, in one realm only. A gate that appears on an older scope
// gives nobody anything, and has a notice.
func (k comparison) people() []PeopleShift {
	shifts := map[realm.Ref]*PeopleShift{}
	// only calls found for each who holds one of the roles here and none of otherRoles there.
	only := func(roles, otherRoles []*holder, fallback Cause, skip func(*holder) bool, found func(*PeopleShift)) {
		order, previous := walk(roles, up)
		_, there := walk(otherRoles, up)
		for _, h := range order {
			other := k.lacks.holders.byRef[h.ref]
			if h == k.has.holders.everyone {
				other = k.lacks.holders.everyone
			}
			if _, holds := there[other]; holds && isEnabled(other.object) || !isEnabled(h.object) || skip(h) {
				continue
			}
			if shifts[h.ref] == nil {
				shifts[h.ref] = k.firstShift(h, other, previous, fallback)
			}
			found(shifts[h.ref])
		}
	}
	for _, s := range k.has.scopes {
		var otherRoles []*holder
		if other := k.lacks.scopeNamed[s.name]; !s.gated() || other != nil && !other.gated() {
			continue
		} else if other != nil {
			otherRoles = other.expanded.sorted()
		}
		// What a service account may get is its client's own gain or loss.
		only(s.expanded.sorted(), otherRoles, s.mappings(), (*holder).isServiceAccount, func(shift *PeopleShift) {
			shift.Scopes = append(shift.Scopes, s.name)
		})
	}
	adminRoles := k.has.adminRoles()
	isAdminRole := roleSet{}
	for _, role := range adminRoles {
		isAdminRole[role] = true
	}
	for _, role := range adminRoles {
		var otherRoles []*holder
		if other := k.lacks.holders.byRef[role.ref]; other != nil {
			otherRoles = append(otherRoles, other)
		}
		only([]*holder{role}, otherRoles, role.at(), func(h *holder) bool { return isAdminRole[h] }, func(shift *PeopleShift) {
			shift.AdminRoles = append(shift.AdminRoles, role.ref.Name)
		})
	}
	people := make([]PeopleShift, 0, len(shifts))
	for _, shift := range shifts {
		people = append(people, *shift)
	}
	slices.SortFunc(people, func(a, b PeopleShift) int { return compareHolders(a.Holder, b.Holder) })
	return people
}

// firstShift explains a holder's first gain by the first step towards the role that the other realm lacks.
func (k comparison) firstShift(h, other *holder, previous map[*holder]*holder, fallback Cause) *PeopleShift {
	shift := &PeopleShift{Holder: h.ref, Cause: fallback}
	blamed := other != nil && !isEnabled(other.object)
	if blamed {
		shift.Cause = h.at("enabled")
	}
	for ; previous[h] != nil; h = previous[h] {
		shift.Via = append(shift.Via, previous[h].ref)
		if !blamed && !k.lacks.holders.includes(h.ref, previous[h].ref) {
			shift.Cause, blamed = h.inclusion(previous[h]), true
		}
	}
	return shift
}

func (h *holder) isServiceAccount() bool { return h.object.Has("serviceAccountClientId") }
