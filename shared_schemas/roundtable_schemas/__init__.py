"""The wire contracts: the one source of the OpenAPI document and the TypeScript types."""
