package api

import (
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
	"github.com/allot/allot/internal/access"
)

// route is one call of the API.
type route struct {
	method, path, summary string
	segments              []string
	role                  access.Role
	root, stream          bool
	status                int
	mayBeEmpty            bool // whether it can answer 204 in place of status
	maxBody               int64

	params       params
	body, answer reflect.Type // nil for none
	serve        func(*call, *route) (any, error)
}

// none stands for a query, a body or an answer that a call does not have.
type none struct{}

// on makes a route from a handler of the query Q and the body B that answers with A.
func on[Q, B, A any](pattern string, role access.Role, summary string, handle func(*call, Q, B) (A, error)) route {
	return onBlank(pattern, role, summary, *new(B), handle)
}

// onBlank is on for a body that is read into a copy of blank.
func onBlank[Q, B, A any](pattern string, role access.Role, summary string, blank B, handle func(*call, Q, B) (A, error)) route {
	method, path, _ := strings.Cut(pattern, " ")
	r := route{
		method: method, path: path, summary: summary, segments: strings.Split(path, "/"),
		role: role, status: http.StatusOK, maxBody: maxSmallBody,
		params: paramsOf(reflect.TypeFor[Q]()), body: typeOf[B](), answer: typeOf[A](),
	}
	if r.answer == nil {
		r.status = http.StatusNoContent
	}
	r.serve = func(c *call, r *route) (any, error) {
		var in struct {
			query Q
			body  B
		}
		in.body = blank
		if err := r.params.bind(c.r.URL.RawQuery, &in.query); err != nil {
			return nil, withStatus(http.StatusBadRequest, err)
		}
		if r.method != http.MethodGet {
			if err := c.readWrite(r.maxBody, &in.body); err != nil {
				return nil, err
			}
		}
		answer, err := handle(c, in.query, in.body)
		return &answer, err
	}
	return r
}

func typeOf[T any]() reflect.Type {
	if t := reflect.TypeFor[T](); t != reflect.TypeFor[none]() {
		return t
	}
	return nil
}

func (r route) creates() route { r.status = http.StatusCreated; return r }
func (r route) bulk() route    { r.maxBody = engine.MaxRequestBytes; return r }
func (r route) forRoot() route { r.root = true; return r }
func (r route) streams() route { r.stream = true; return r }

func (r route) orNothing() route { r.mayBeEmpty = true; return r }

func (r *route) matches(segments []string) bool {
	return slices.EqualFunc(r.segments, segments, func(want, got string) bool {
		return want == got || got != "" && strings.HasPrefix(want, "{")
	})
}

// match finds the request's route, and notes the ids in its path.
func (c *call) match() (*route, error) {
	segments, err := segmentsOf(c.r.URL)
	if err != nil {
		return nil, withStatus(http.StatusBadRequest, err)
	}
	var allowed []string
	for i := range c.routes {
		route := &c.routes[i]
		if !route.matches(segments) {
			continue
		}
		if route.method != c.r.Method {
			allowed = append(allowed, route.method)
			continue
		}
		for i, name := range route.segments {
			switch name {
			case "{id}":
				c.id = segments[i]
			case "{stage}":
				c.stage = segments[i]
			}
		}
		return route, nil
	}
	if allowed == nil {
		return nil, engine.Errorf(engine.NotFound, "",
			"there is no call at %.300q; /openapi.json lists them, and a slash in an id is written %%2F", c.r.URL.Path)
	}
	return nil, c.wrongMethod(allowed...)
}

func (c *call) wrongMethod(allowed ...string) error {
	list := strings.Join(allowed, ", ")
	c.w.Header().Set("Allow", list)
	return withStatus(http.StatusMethodNotAllowed, engine.Errorf(engine.Invalid, "", "this path takes %s, not %.20s", list, c.r.Method))
}

func segmentsOf(u *url.URL) ([]string, error) {
	if err := validate.Printable("path", u.Path); err != nil {
		return nil, err
	}
	if u.RawPath == "" {
		return strings.Split(u.Path, "/"), nil
	}
	segments := strings.Split(u.RawPath, "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment) // u.Path was made from it
	}
	return segments, nil
}
