package api

import "github.com/danielgtaylor/huma/v2"

// Document returns the OpenAPI document, which lists every route.
func Document() *huma.OpenAPI { return openAPI(routes(), "") }

// BudgetTaken returns the bytes that requests in flight have taken.
func (a *API) BudgetTaken() int64 { return a.budget.taken.Load() }
