"""What all routes share: errors, headers, the API document and the pages."""
