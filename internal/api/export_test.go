package api

import "github.com/danielgtaylor/huma/v2"

// Document returns the OpenAPI document, which lists every route.
func Document() *huma.OpenAPI { return openAPI(routes(), Config{}) }

// BudgetTaken returns the bytes that requests in flight have taken.
func (a *API) BudgetTaken() (bytes int64) {
	a.budget.bytes.take("", 0, 1<<62, func(own, others int64) bool { bytes = own + others; return false })
	return bytes
}
