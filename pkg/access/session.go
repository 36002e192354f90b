package access

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/realm"
)

// What Keycloak takes, in seconds, for a session limit that is not positive.
const (
	fallbackSessionMax = 36000
	fallbackOfflineMax = 5184000
)

func (i *issue) issuesRefreshToken() bool {
	return i.request.Grant != Exchange && i.session.isStored()
}

// isStored reports whether the request that began the session also asked for a refresh token.
func (s session) isStored() bool {
	if s.grant == Login {
		return flag(s.client.object, "use.refresh.tokens", true)
	}
	return flag(s.client.object, "client_credentials.use_refresh_token", false)
}

// sessionIsTransient reports whether the token belongs to no stored session of its client. Keycloak then adds sub itself.
func (i *issue) sessionIsTransient() bool {
	if i.session.grant == ClientCredentials && !i.session.isStored() {
		return true
	}
	return i.request.Grant == Exchange && (i.session.client != i.client || i.session.offline || i.request.Subject.transient)
}

// wantsOpenID notes whether openid is asked for. A stored session remembers its client's last scope parameter, and
// uses it for this one word when a request has none.
func (i *issue) wantsOpenID() bool {
	asked := slices.Contains(i.request.Scope, "openid")
	// The client that began the session finds that note even through a token that another client exchanged.
	if i.session.client != i.client || i.request.Grant == Exchange && i.session.offline || i.session.grant == ClientCredentials && !i.session.isStored() {
		return asked
	}
	if len(i.request.Scope) > 0 {
		i.session.openid = asked
	}
	return i.session.openid
}

func (i *issue) setLifespan() bool {
	text := cmp.Or(strings.TrimSpace(i.client.object.Attribute("access.token.lifespan")), i.realm.Text("accessTokenLifespan"), "300")
	lifespan, err := strconv.Atoi(text)
	if err != nil {
		// A placeholder without a value: the rest of the token is known.
		return len(realm.Placeholders(text)) > 0 || i.doubt("the token lifespan of "+i.client.id+" is not a number")
	}
	attributes := i.client.object.Object("attributes")
	sessionMax := cmp.Or(seconds(i.realm, "ssoSessionMaxLifespan"), fallbackSessionMax)
	if lifespan == -1 {
		lifespan = sessionMax
	}
	limits := []int{sessionMax, cmp.Or(seconds(attributes, "client.session.max.lifespan"), seconds(i.realm, "clientSessionMaxLifespan"))}
	if i.offline || i.session.offline {
		limits = []int{seconds(attributes, "client.offline.session.max.lifespan")}
		if i.realm.Bool("offlineSessionMaxLifespanEnabled") {
			limits = []int{
				cmp.Or(limits[0], seconds(i.realm, "clientOfflineSessionMaxLifespan")),
				cmp.Or(seconds(i.realm, "offlineSessionMaxLifespan"), fallbackOfflineMax),
			}
		}
	}
	for _, limit := range limits {
		if limit > 0 {
			lifespan = min(lifespan, limit)
		}
	}
	i.token.Lifespan = lifespan
	return true
}

// seconds reads a limit, as 0 if there is none.
func seconds(object realm.Object, key string) int {
	n, _ := object.Int(key)
	return max(n, 0)
}
