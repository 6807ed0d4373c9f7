package api

import "gpserver/internal/web"

func (s *Server) pageRoutes() {
	s.route("GET", "/", public, pageFile)
	s.route("GET", "/static/*", public, pageFile)
}

func pageFile(x *exchange) error {
	file, found := web.File(x.r.URL.Path)
	if !found {
		return noRoute(x)
	}
	return plain(file)(x)
}
